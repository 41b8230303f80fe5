apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    version: "2"
  name: web
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:2
        name: app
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
    log_level = debug
    option_7 = default
    option_8 = default
    option_9 = default
    option_10 = default
    option_11 = default
kind: ConfigMap
metadata:
  labels:
    version: "2"
  name: settings
  namespace: shop
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    version: "2"
  name: web
  namespace: shop
---
apiVersion: v1
data:
  key: bmV3
kind: Secret
metadata:
  labels:
    version: "2"
  name: login
  namespace: shop
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    version: "1"
  name: unchanged
  namespace: shop
---
apiVersion: v1
data:
  mode: fast
kind: ConfigMap
metadata:
  labels:
    version: "1"
  name: adopted
  namespace: shop
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    version: "2"
  name: worker
  namespace: shop
