# A study's shards as an Indexed Job. Apply it once the share is filled: see ../scaling-out.md.
#
# A wait for Complete does not end when the Job fails. To see how it stands, and why:
#
#   kubectl get job zonesim
#   kubectl logs -l job-name=zonesim
#
# To resume, run `kubectl delete job zonesim` and apply again: finished shards return at once.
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
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
  template:
    spec:
      restartPolicy: Never
      nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
      containers:
        - name: shard
          image: busybox:stable
          workingDir: /study
          # Kubernetes counts from 0, and zonesim from 1.
          command: [sh, -c, 'exec ./zonesim run study.toml --shard "$(expr $JOB_COMPLETION_INDEX + 1)/16" --out shards']
          resources:
            requests: { cpu: "1", memory: 1Gi } # a two-core node has less than 2 to give
            limits: { cpu: "2" }
          volumeMounts: [{ name: study, mountPath: /study }]
      volumes: [{ name: study, persistentVolumeClaim: { claimName: zonesim } }]
