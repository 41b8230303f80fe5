apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  generation: 2
  labels:
    version: "1"
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:version: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: ci
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:replicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: scale
  name: web
  namespace: shop
  resourceVersion: "7"
spec:
  progressDeadlineSeconds: 600
  replicas: 5
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
---
apiVersion: v1
data:
  app.conf: |
    option_0 = default
    option_1 = default
    option_2 = default
    option_3 = default
    option_4 = default
    option_5 = default
    log_level = info
    option_7 = default
    option_8 = default
    option_9 = default
    option_10 = default
    option_11 = default
  legacy: <b>@team</b> `x` *y*
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  labels:
    version: "1"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:app.conf: {}
        f:legacy: {}
      f:metadata:
        f:labels:
          f:version: {}
    manager: ci
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  name: settings
  namespace: shop
  resourceVersion: "7"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  labels:
    version: "1"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:version: {}
    manager: ci
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  name: web
  namespace: shop
  resourceVersion: "7"
---
apiVersion: v1
data:
  key: b2xk
kind: Secret
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  labels:
    version: "1"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:key: {}
      f:metadata:
        f:labels:
          f:version: {}
    manager: ci
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  name: login
  namespace: shop
  resourceVersion: "7"
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  labels:
    version: "1"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:version: {}
    manager: ci
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  name: unchanged
  namespace: shop
  resourceVersion: "7"
---
apiVersion: v1
data:
  mode: fast
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-02T03:04:05Z"
  labels:
    version: "1"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:mode: {}
      f:metadata:
        f:labels:
          f:version: {}
    manager: setup
    operation: Apply
    time: "2027-01-02T03:04:05Z"
  name: adopted
  namespace: shop
  resourceVersion: "7"
