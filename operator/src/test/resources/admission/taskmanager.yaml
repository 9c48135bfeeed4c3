# Shaped like the pods that Flink's JobManager creates in native mode.
apiVersion: v1
kind: Pod
metadata:
  name: orders-taskmanager-1-1
  labels: {app: orders, component: taskmanager, type: flink-native-kubernetes}
spec:
  restartPolicy: Never
  fieldFromTheFuture: kept
  containers:
    - name: log-shipper
      image: fluent-bit
    - name: flink-main-container
      image: flink:1.20
      command: [/docker-entrypoint.sh]
      args: [bash, -c, "kubernetes-taskmanager.sh -Dtaskmanager.numberOfTaskSlots=2"]
      env:
        - {name: FLINK_TM_JVM_MEM_OPTS, value: -Xmx664m -Xms664m}
      resources:
        requests: {cpu: "1", memory: 2Gi, nvidia.com/gpu: "1"}
        limits: {cpu: "1", memory: 2Gi, nvidia.com/gpu: "1"}
      volumeMounts:
        - {name: flink-config-volume, mountPath: /opt/flink/conf}
  volumes:
    - name: flink-config-volume
      configMap: {name: flink-config-orders}
