# Four shards of one charter. When the job is complete, run `explore merge /results/shard-*` with the same volume.
apiVersion: batch/v1
kind: Job
metadata:
  name: explore
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: explore
          # An image of yours, with explore, Chromium and the charter.
          image: my-explore
          command: [sh, -c]
          # Kubernetes counts from 0 and shards from 1. Exit code 1 is a finding, which is for the merge to report.
          args:
            - |
              index=$((JOB_COMPLETION_INDEX + 1))
              explore explore.yaml --url "http://app-$index:3000" --time-limit 5m \
                --shard "$index/4" --output "/results/shard-$index" || test $? -eq 1
          envFrom:
            - secretRef:
                name: explore-accounts
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: explore-results
