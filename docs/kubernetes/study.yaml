# A study as an Indexed Job. It has not been run on a cluster.
#
# Put a Linux zonesim binary and study.toml on the share, then:
#
#   kubectl apply -f study.yaml
#   kubectl wait --for=condition=complete --timeout=24h job/zonesim
#   kubectl patch job zonesim-merge -p '{"spec":{"suspend":false}}'
#
# To resume, delete both jobs and apply again: finished shards return at once.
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
apiVersion: batch/v1
kind: Job
metadata:
  name: zonesim
spec:
  completionMode: Indexed
  completions: 16 # the same number as in --shard below
  parallelism: 16
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - action: FailJob # bad input would only fail again
        onExitCodes: { operator: In, values: [2] }
      - action: Ignore # an eviction is not the shard's fault
        onPodConditions: [{ type: DisruptionTarget }]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: busybox:stable
          workingDir: /study
          # Kubernetes counts from 0, and zonesim from 1.
          command: [sh, -c, 'exec ./zonesim run study.toml --shard "$(expr $JOB_COMPLETION_INDEX + 1)/16" --out shards']
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2" }
          volumeMounts: [{ name: study, mountPath: /study }]
      volumes: [{ name: study, persistentVolumeClaim: { claimName: zonesim } }]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: zonesim-merge
spec:
  suspend: true # until the shards are done, since one Job cannot wait for another
  backoffLimit: 0 # exit status 1 is a verdict, not an accident
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: merge
          image: busybox:stable
          workingDir: /study
          command: [./zonesim, merge, shards, --out, report]
          volumeMounts: [{ name: study, mountPath: /study }]
      volumes: [{ name: study, persistentVolumeClaim: { claimName: zonesim } }]
