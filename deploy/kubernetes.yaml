# Put in your image and your host name, then: kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gd-lab
spec:
  # The autoscaler below sets the number of replicas. A number here would reset it at each apply.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: gd-lab }
  template:
    metadata:
      labels: { app: gd-lab }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: gd-lab }
      containers:
        - name: lab
          image: registry.example.edu/gd-lab:0.1.0
          ports:
            - { name: http, containerPort: 8501 }
          env:
            - { name: PORT, value: "8501" }
            - { name: FORWARDED_ALLOW_IPS, value: "*" } # redirects keep the ingress's https
            - { name: GD_LAB_UPLOAD_MB, value: "1000" }
            - { name: GD_LAB_WORKERS, value: "1" }
          resources:
            # The server uses one core at most. The second is for a long run's process.
            requests: { cpu: "1", memory: 2Gi }
            limits: { cpu: "2", memory: 4Gi }
          startupProbe:
            httpGet: &health { path: /_stcore/health, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 45
          # Patient, because taking a busy replica out parts its visitors from their uploads.
          readinessProbe:
            httpGet: *health
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 3
          livenessProbe:
            httpGet: *health
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# Uploads and downloads must reach the replica that holds the visitor's websocket. Traefik reads
# its cookie from the Service. Affinity by address is for traffic that comes another way: it sends a
# hall that shares one address to one replica.
apiVersion: v1
kind: Service
metadata:
  name: gd-lab
  annotations:
    traefik.ingress.kubernetes.io/service.sticky.cookie: "true"
    traefik.ingress.kubernetes.io/service.sticky.cookie.name: gd_lab_replica
spec:
  selector: { app: gd-lab }
  sessionAffinity: ClientIP
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gd-lab
spec:
  ingressClassName: traefik # docs/hosting.md has the timeout that it needs for uploads
  tls:
    - hosts: [lab.example.edu]
      secretName: gd-lab-tls
  rules:
    - host: lab.example.edu
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: gd-lab
                port: { name: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gd-lab
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: gd-lab }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
  behavior:
    # Playback costs the server nothing, so an idle replica may still hold visitors and their files.
    scaleDown:
      stabilizationWindowSeconds: 3600
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gd-lab
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: gd-lab }
