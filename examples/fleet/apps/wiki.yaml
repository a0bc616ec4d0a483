apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: default
spec:
  selector:
    matchLabels:
      app: wiki
  template:
    metadata:
      labels:
        app: wiki
    spec:
      containers:
        - name: wiki
          image: registry.example.com/wiki:1.0.0
          envFrom:
            - secretRef:
                name: wiki-login
