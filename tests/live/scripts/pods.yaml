# A step is `apply`, `create`, `part`, `merge` or `strategic`, with `as` for the manager, `to` for a subresource,
# `at` for an API version, and `refused` for the status code that the server must answer with.

- kind: Pod
  about: pod-level resources come from containers, sidecars and limits
  steps:
    - apply:
        spec:
          resources: { limits: { cpu: 4, memory: 4Gi } }
          containers:
            - { name: a, image: a, resources: { limits: { hugepages-2Mi: 4Mi, cpu: 1 }, requests: { cpu: 500m } } }
            - { name: b, image: b:1, resources: { requests: { cpu: 1 } } }
          initContainers:
            - { name: sidecar, image: a, restartPolicy: Always, resources: { requests: { cpu: 1 } } }
            - { name: setup, image: a, resources: { requests: { cpu: 2 } } }

- kind: Pod
  about: limits alone make a pod guaranteed, and it can be resized
  steps:
    - create:
        spec:
          hostNetwork: true
          terminationGracePeriodSeconds: -4
          containers:
            [{ name: a, image: a, ports: [{ containerPort: 80 }], resources: { limits: { cpu: 1, memory: 1Gi } } }]
    - to: resize
      part:
        metadata: { labels: { dropped: "yes" } }
        spec: { containers: [{ name: a, image: b, resources: { limits: { cpu: 2 }, requests: { cpu: 2000m } } }] }
    - { to: resize, as: beta, refused: 422, part: { spec: { containers: [{ name: b, image: b }] } } }
    - { refused: 422, merge: { spec: { dnsPolicy: Default } } }
    - merge: { spec: { activeDeadlineSeconds: 5 } }

- kind: Pod
  about: creating a pod fills in selectors, AppArmor profiles and the gated condition
  steps:
    - apply:
        metadata:
          labels: { app: web, tier: one }
          annotations:
            container.apparmor.security.beta.kubernetes.io/a: localhost/strict
            container.apparmor.security.beta.kubernetes.io/b: unconfined
            pod.beta.kubernetes.io/init-containers: "[]"
        spec:
          securityContext: { appArmorProfile: { type: Unconfined } }
          containers: [{ name: a, image: a }, { name: b, image: b }]
          schedulingGates: [{ name: wait }]
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 1
                  podAffinityTerm:
                    { topologyKey: k, labelSelector: {}, matchLabelKeys: [app, none], mismatchLabelKeys: [tier] }
          topologySpreadConstraints:
            - { maxSkew: 1, topologyKey: k, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app] }

- kind: Pod
  about: of its affinity, a gated pod may change only that for nodes
  steps:
    - apply: { spec: { schedulingGates: [{ name: wait }], affinity: { podAntiAffinity: {} } } }
    - merge: { spec: { affinity: { nodeAffinity: {} } } }
    - { refused: 422, merge: { spec: { affinity: { podAffinity: {} } } } }
    - { refused: 422, merge: { spec: { affinity: null } } }

- kind: Pod
  about: status keeps the class and the observed generations, and podIP leads podIPs
  steps:
    - apply: {}
    - {
        to: status,
        merge:
          {
            status:
              {
                podIP: 192.0.2.1,
                observedGeneration: 1,
                conditions: [{ type: A, status: "True", observedGeneration: 1 }],
              },
          },
      }
    - {
        to: status,
        merge:
          {
            status:
              {
                podIP: 192.0.2.2,
                qosClass: null,
                observedGeneration: null,
                conditions: [{ type: A, status: "False" }],
              },
          },
      }
    - { to: status, merge: { status: { podIP: null } } }

- kind: Pod
  about: an ephemeral container stays as it was added
  steps:
    - apply: {}
    - { to: ephemeralcontainers, part: { spec: { ephemeralContainers: [{ name: debug, image: a }] } } }
    - { to: ephemeralcontainers, refused: 422, part: { spec: { ephemeralContainers: [{ name: debug, image: b }] } } }
    - { to: ephemeralcontainers, refused: 422, part: { spec: { ephemeralContainers: [{ name: other, image: a }] } } }

- kind: PodTemplate
  about: a merge leaves two members of a one-of group
  steps:
    - apply:
        template:
          spec:
            volumes: [{ name: a }, { name: b, secret: { secretName: b } }]
            containers:
              - name: a
                image: a
                env: [{ name: A, value: a }, { name: B, valueFrom: { fieldRef: { fieldPath: metadata.name } } }]
                ports: [{ name: web, containerPort: 80 }]
                volumeMounts: [{ name: a, mountPath: /a, subPath: a }]
                livenessProbe: { exec: { command: [a] } }
                lifecycle: { preStop: { sleep: { seconds: 1 } } }
                securityContext: { seccompProfile: { type: Localhost, localhostProfile: a } }
    - { as: beta, refused: 422, part: { template: { spec: { volumes: [{ name: a, configMap: { name: a } }] } } } }
    - {
        as: beta,
        refused: 422,
        part: { template: { spec: { containers: [{ name: a, livenessProbe: { grpc: { port: 1 } } }] } } },
      }
    - {
        as: beta,
        refused: 422,
        part: { template: { spec: { containers: [{ name: a, lifecycle: { preStop: { httpGet: { port: 1 } } } }] } } },
      }
    - {
        as: beta,
        refused: 422,
        part: { template: { spec: { containers: [{ name: a, env: [{ name: B, value: b }] }] } } },
      }
    - {
        as: beta,
        refused: 422,
        part:
          {
            template:
              {
                spec:
                  { containers: [{ name: a, env: [{ name: B, valueFrom: { secretKeyRef: { name: a, key: a } } }] }] },
              },
          },
      }
    - {
        as: beta,
        refused: 422,
        part: { template: { spec: { containers: [{ name: a, ports: [{ name: web, containerPort: 81 }] }] } } },
      }
    - {
        as: beta,
        refused: 422,
        part: { template: { spec: { containers: [{ name: a, volumeMounts: [{ mountPath: /a, subPathExpr: a }] }] } } },
      }
    - {
        as: beta,
        refused: 422,
        part:
          {
            template:
              { spec: { containers: [{ name: a, securityContext: { seccompProfile: { type: Unconfined } } }] } },
          },
      }
    - {
        as: beta,
        part:
          {
            template:
              {
                spec:
                  {
                    containers:
                      [
                        { name: a, env: [{ name: B, value: "" }] },
                        { name: b, image: b, ports: [{ name: web, containerPort: 81 }] },
                      ],
                  },
              },
          },
      }

- kind: PodTemplate
  about: the defaults of every volume source
  steps:
    - create:
        template:
          spec:
            volumes:
              - { name: a, azureDisk: { diskName: a, diskURI: "https://a/b" } }
              - { name: b, iscsi: { targetPortal: "192.0.2.1:1", iqn: "iqn.2001-04.com.example:a", lun: 0 } }
              - { name: c, rbd: { image: a, monitors: ["192.0.2.1:1"] } }
              - { name: d, scaleIO: { gateway: a, system: a, volumeName: a, secretRef: {} } }
              - { name: e, hostPath: { path: /a } }
              - {
                  name: f,
                  ephemeral:
                    {
                      volumeClaimTemplate:
                        { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 0.1Gi } } } },
                    },
                }
              - { name: g, emptyDir: { sizeLimit: 1001u } }
              - name: h
                projected:
                  sources:
                    - serviceAccountToken: { path: a }
                    - downwardAPI:
                        { items: [{ path: b, resourceFieldRef: { containerName: app, resource: limits.cpu } }] }
              - { name: i, projected: { sources: [] } }

- kind: PodTemplate
  about: values that Go's types cannot hold
  steps:
    - { refused: 500, apply: { template: { spec: { overhead: { cpu: 1GB } } } } }
    - { refused: 400, create: { template: { spec: { overhead: { cpu: 1GB } } } } }
    - { refused: 500, apply: { template: { spec: { priority: 1.5 } } } }
    - { refused: 400, create: { template: { spec: { priority: 4294967301 } } } }
    - apply: { template: { spec: { priority: 4294967301, serviceAccount: old } } }
    - strategic: { template: { spec: { priority: 4294967302 } } }
    - { refused: 422, merge: { template: { spec: { priority: 4294967303 } } } }
    - { refused: 422, merge: { template: { spec: { hostname: 5 } } } }
    - merge: { template: { spec: { stray: a, hostPID: false, nodeSelector: {}, tolerations: [] } } }

- kind: PodTemplate
  about: an update takes an atomic list that differs only in Go's memory
  steps:
    - apply:
        template:
          spec:
            volumes:
              - name: a
                downwardAPI: { items: [{ path: a, resourceFieldRef: { containerName: app, resource: limits.cpu } }] }
    - as: beta
      merge:
        template:
          spec:
            volumes:
              - name: a
                downwardAPI: { items: [{ path: a, resourceFieldRef: { containerName: app, resource: limits.cpu } }] }

- kind: Pod
  about: references and resize policies get no more than their own defaults
  steps:
    - create:
        spec:
          containers:
            - name: a
              image: a
              resizePolicy: [{ resourceName: cpu, restartPolicy: NotRequired }]
              resources: { requests: { memory: 1Gi } }
              envFrom: [{ configMapRef: { name: a } }]
              env: [{ name: A, valueFrom: { configMapKeyRef: { name: a, key: a, optional: false } } }]
              readinessProbe: { grpc: { port: 1 } }
          volumes:
            - { name: a, configMap: { name: a, items: [{ key: a, path: a, mode: 0 }] } }
            - { name: b, downwardAPI: { items: [{ path: a, fieldRef: { fieldPath: metadata.name } }] } }

- kind: Pod
  about: a resize changes neither a resize policy nor an init container that is no sidecar
  steps:
    - create:
        spec:
          containers: [{ name: a, image: a, resources: { requests: { cpu: 1 } } }]
          initContainers:
            - { name: sidecar, image: a, restartPolicy: Always, resources: { requests: { cpu: 1 } } }
            - { name: setup, image: a, resources: { requests: { cpu: 1, memory: 1Ki } } }
    - to: resize
      refused: 422
      strategic:
        { spec: { containers: [{ name: a, resizePolicy: [{ resourceName: cpu, restartPolicy: NotRequired }] }] } }
    - to: resize
      refused: 422
      strategic: { spec: { initContainers: [{ name: setup, resources: { requests: { cpu: 2 } } }] } }
    - { to: resize, strategic: { spec: { initContainers: [{ name: sidecar, resources: { requests: { cpu: 2 } } }] } } }
    - {
        to: resize,
        strategic: { spec: { initContainers: [{ name: setup, resources: { requests: { memory: 1024 } } }] } },
      }

- kind: Pod
  about: a Windows pod cannot be resized
  steps:
    - create:
        { spec: { os: { name: windows }, containers: [{ name: a, image: a, resources: { requests: { cpu: 1 } } }] } }
    - to: resize
      refused: 422
      strategic: { spec: { containers: [{ name: a, resources: { requests: { cpu: 2 } } }] } }

- kind: Pod
  about: a pod with pod-level resources cannot be resized
  steps:
    - create:
        spec:
          {
            resources: { requests: { cpu: 4 } },
            containers: [{ name: a, image: a, resources: { requests: { cpu: 1 } } }],
          }
    - to: resize
      refused: 422
      strategic: { spec: { containers: [{ name: a, resources: { requests: { cpu: 2 } } }] } }

- kind: Pod
  about: a terminated container runs again only if its restart policy allows it
  steps:
    - create:
        spec:
          restartPolicy: OnFailure
          containers: [{ name: a, image: a }]
          initContainers: [{ name: sidecar, image: a, restartPolicy: Always }]
    - to: status
      merge:
        status:
          containerStatuses: [{ name: a, state: { terminated: { exitCode: 1 } } }]
          initContainerStatuses: [{ name: sidecar, state: { terminated: { exitCode: 0 } } }]
          ephemeralContainerStatuses: [{ name: debug, state: { terminated: { exitCode: 1 } } }]
    - { to: status, merge: { status: { containerStatuses: [{ name: a, state: { running: {} } }] } } }
    - { to: status, merge: { status: { initContainerStatuses: [{ name: sidecar, state: { running: {} } }] } } }
    - {
        to: status,
        refused: 422,
        merge: { status: { ephemeralContainerStatuses: [{ name: debug, state: { running: {} } }] } },
      }
    - { to: status, merge: { status: { containerStatuses: [{ name: a, state: { terminated: { exitCode: 0 } } }] } } }
    - { to: status, refused: 422, merge: { status: { containerStatuses: [{ name: a, state: { running: {} } }] } } }
