- kind: Deployment
  about: a defaulted rolling update blocks Recreate, and the selector is immutable
  steps:
    - apply: {}
    - { refused: 422, apply: { spec: { strategy: { type: Recreate } } } }
    - {
        refused: 422,
        apply: { spec: { selector: { matchLabels: { tier: a } }, template: { metadata: { labels: { tier: a } } } } },
      }
    - merge: { spec: { strategy: { type: Recreate, rollingUpdate: null } } }
    - merge: { metadata: { annotations: { a: "1" } } }

- kind: StatefulSet
  about: claim templates are immutable, though an amount may be respelt
  steps:
    - apply:
        {
          spec:
            {
              volumeClaimTemplates:
                [
                  {
                    metadata: { name: a },
                    spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } },
                  },
                ],
            },
        }
    - apply:
        {
          spec:
            {
              volumeClaimTemplates:
                [
                  {
                    metadata: { name: a },
                    spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1073741824 } } },
                  },
                ],
            },
        }
    - {
        refused: 422,
        apply:
          {
            spec:
              {
                volumeClaimTemplates:
                  [
                    {
                      metadata: { name: a },
                      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } },
                    },
                  ],
              },
          },
      }
    - { refused: 422, merge: { spec: { updateStrategy: { type: OnDelete } } } }
    - merge: { spec: { updateStrategy: { rollingUpdate: null } } }

- kind: DaemonSet
  about: template changes are counted in an annotation
  steps:
    - create: { metadata: { annotations: { deprecated.daemonset.template.generation: "+5" } } }
    - merge: { spec: { updateStrategy: { type: OnDelete } }, metadata: { annotations: null } }
    - merge: { spec: { template: { spec: { hostname: a } } } }
    - { to: status, merge: { metadata: { annotations: { deprecated.daemonset.template.generation: "9" } } } }

- kind: Job
  about: only a suspended Job may change how it is scheduled
  steps:
    - apply: { spec: { suspend: true, template: { metadata: { labels: { a: "1" } } } } }
    - merge: { spec: { template: { spec: { nodeSelector: { a: "1" } } } } }
    - { refused: 422, merge: { spec: { template: { spec: { hostname: a } } } } }
    - { refused: 422, merge: { spec: { completions: 3 } } }
    - merge: { spec: { suspend: false } }
    - { refused: 422, merge: { spec: { template: { spec: { nodeSelector: null } } } } }

- kind: Job
  about: of its affinity, a suspended Job may change only that for nodes
  steps:
    - apply: { spec: { suspend: true } }
    - merge: { spec: { template: { spec: { affinity: {} } } } }
    - merge: { spec: { template: { spec: { affinity: { nodeAffinity: {} } } } } }
    - { refused: 422, merge: { spec: { template: { spec: { affinity: { podAffinity: {} } } } } } }
    - merge: { spec: { template: { spec: { affinity: null } } } }

- kind: Job
  about: a suspended Job keeps its affinity for pods
  steps:
    - apply: { spec: { suspend: true, template: { spec: { affinity: { podAntiAffinity: {} } } } } }
    - merge: { spec: { template: { spec: { affinity: { nodeAffinity: {} } } } } }
    - { refused: 422, merge: { spec: { template: { spec: { affinity: null } } } } }

- kind: Job
  about: labels of its own stay apart, and an indexed Job may grow
  steps:
    - create:
        metadata: { labels: { a: "1" } }
        spec:
          completionMode: Indexed
          completions: 2
          parallelism: 2
          backoffLimitPerIndex: 1
          podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }] }
          template: { metadata: { labels: { a: "1" } } }
    - merge: { spec: { completions: 3, parallelism: 3 } }

- kind: HorizontalPodAutoscaler
  about: v1 keeps other metrics, behavior and conditions in annotations
  steps:
    - apply:
        spec:
          behavior: { scaleDown: { stabilizationWindowSeconds: 60 } }
          metrics:
            - {
                type: Resource,
                resource: { name: cpu, target: &utilization { type: Utilization, averageUtilization: 50 } },
              }
            - { type: Resource, resource: { name: memory, target: &average { type: AverageValue, averageValue: 1Gi } } }
            - { type: ContainerResource, containerResource: { name: cpu, container: a, target: *utilization } }
            - type: Pods
              pods:
                metric: &metric
                  name: a<b
                  selector:
                    { matchLabels: { type: a, name: b }, matchExpressions: [{ key: k, operator: In, values: [a] }] }
                target: *average
            - { type: External, external: { metric: *metric, target: &value { type: Value, value: 1.5 } } }
            - {
                type: Object,
                object:
                  {
                    describedObject: &object { apiVersion: v1, kind: Service, name: a },
                    metric: *metric,
                    target: *value,
                  },
              }
    - to: status
      merge:
        status:
          conditions: [{ type: A, status: "True", reason: R }]
          currentMetrics:
            - { type: Resource, resource: { name: cpu, current: { averageUtilization: 5 } } }
            - { type: Object, object: { describedObject: *object, metric: *metric, current: { averageValue: 2 } } }
            - { type: External, external: { metric: *metric, current: { averageValue: 2 } } }
    - { at: autoscaling/v1, as: beta, part: { spec: { targetCPUUtilizationPercentage: 60 } } }
    - { at: autoscaling/v1, as: gamma, to: status, merge: { status: { desiredReplicas: 2 } } }
    - { as: delta, merge: { spec: { behavior: { scaleUp: { selectPolicy: Min } } } } }

- kind: HorizontalPodAutoscaler
  about: annotations written by hand are read in any case, or dropped
  steps:
    - at: autoscaling/v1
      create:
        metadata:
          annotations:
            autoscaling.alpha.kubernetes.io/behavior: '{"scaledown":{"policies":[{"type":"Pods","value":1,"periodSeconds":3}]}}'
            autoscaling.alpha.kubernetes.io/metrics: not JSON
    - { as: beta, merge: { spec: { metrics: null } } }

- kind: HorizontalPodAutoscaler
  about: respelling an amount in an atomic list takes the list
  steps:
    - apply:
        spec:
          metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: 500m } } }]
    - as: beta
      merge:
        spec:
          metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: 500m } } }]
    - as: gamma
      merge:
        spec:
          metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: 0.5 } } }]

- kind: Deployment
  about: an item whose key field nobody owns repeats its twin's key while pruning, and the twin loses a shared field
  steps:
    - apply:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: app
                  ports: [{ containerPort: 53, protocol: TCP, name: dns }, { containerPort: 53, protocol: UDP }]
    - merge:
        metadata:
          managedFields:
            - &entry
              manager: alpha
              operation: Apply
              apiVersion: apps/v1
              fieldsType: FieldsV1
              fieldsV1:
                f:spec:
                  f:template:
                    f:spec:
                      f:containers:
                        k:{"name":"app"}:
                          f:ports:
                            k:{"containerPort":53,"protocol":"TCP"}: { "f:name": {} }
            - <<: *entry
              manager: beta
              fieldsV1:
                f:spec:
                  f:template:
                    f:spec:
                      f:containers:
                        k:{"name":"app"}:
                          .: {}
                          f:name: {}
                          f:ports:
                            k:{"containerPort":53,"protocol":"TCP"}: { .: {}, "f:containerPort": {}, "f:name": {} }
                            k:{"containerPort":53,"protocol":"UDP"}: { .: {}, "f:containerPort": {} }
    - part: { spec: { minReadySeconds: 1 } }

- kind: Deployment
  about: pruning all the fields of an item that another manager owns is a 500
  steps:
    - apply: { spec: { template: { spec: { containers: [{ name: app, image: app, env: [{ name: A, value: a }] }] } } } }
    - merge:
        metadata:
          managedFields:
            - <<: *entry
              fieldsV1:
                f:spec:
                  f:template:
                    f:spec:
                      f:containers:
                        k:{"name":"app"}:
                          f:env:
                            k:{"name":"A"}: { "f:name": {}, "f:value": {} }
            - <<: *entry
              manager: beta
              fieldsV1:
                f:spec:
                  f:template:
                    f:spec:
                      f:containers:
                        k:{"name":"app"}:
                          .: {}
                          f:name: {}
                          f:env:
                            k:{"name":"A"}: {}
    - { refused: 500, part: { spec: { minReadySeconds: 1 } } }
