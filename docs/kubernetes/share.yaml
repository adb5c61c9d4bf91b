# An Azure Files share, and an idle pod through which to fill it, merge and fetch the report.
# The steps are in ../scaling-out.md. Deleting the claim deletes the share and all that is on it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: zonesim
spec:
  storageClassName: azurefile-csi
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: zonesim
spec:
  nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
  terminationGracePeriodSeconds: 1 # sleep, as process 1, ignores SIGTERM
  containers:
    - name: files
      image: busybox:stable # has the tar that kubectl cp needs
      workingDir: /study
      command: [sleep, 365d]
      resources:
        requests: { cpu: 100m, memory: 1Gi } # for the merge
      volumeMounts: [{ name: study, mountPath: /study }]
  volumes: [{ name: study, persistentVolumeClaim: { claimName: zonesim } }]
