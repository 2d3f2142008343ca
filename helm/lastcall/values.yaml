image:
  # Where dev/images/push put the image, such as registry.example.com/platform. Required.
  registry: ""
  # The chart's appVersion, unless set.
  tag: ""
  # Pins the lastcall image, in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, for Lastcall's own pods.
  pullSecrets: []
# Runs the watcher, the policy and the actuator in the bundled Kafka's pod, whose size and placement are under kafka.bundled.
standalone: false
# For namespaces with no lastcall.dev/mode label: enforce, observe or "off" (in quotes).
mode: enforce
# Decide and record everywhere, with no RBAC permission to write to a pod.
dryRun: false
# Only these namespaces, with a Role in each. Empty means all.
watchNamespaces: []
# Never touched. * matches anything.
excludedNamespaces: [kube-*, openshift, openshift-*, gke-*, gmp-system]
# The methods that may be used to stop a sidecar. The chart grants RBAC permissions only for those that are listed.
#   quit: POST to the sidecar's shutdown endpoint, through a port-forward.
#   swap: patch the container's image to one that cannot start, so that the kubelet stops it.
#   conclude: patch the pod's status.phase. Failing a stuck pod needs it too.
#   exec: run a shutdown command in the sidecar.
ways: [quit, swap, conclude]
# Lets the actuator patch Jobs, which rules with the action fail-job need.
failJobs: false
# Deletes finished pods after this duration, such as 24h. Empty keeps them.
retention:
  succeeded: ""
  failed: ""
# The content of the rules file. A change takes effect with no restart.
rules: {}
# Kinds of owner that your rules add, which Lastcall then needs to read: [{apiGroup: ci.example.com, resources: [builds]}]
extraOwners: []
# text or json.
logFormat: text

# The rules, mode, pause and health, in a ConfigMap in kube-public, for explain, scan, status, decisions and report.
status:
  publish: true
  # The RBAC subjects that may list the ConfigMaps of kube-public, and so read it.
  readers: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]

leash:
  # ValidatingAdmissionPolicies that limit which objects and fields Lastcall's ServiceAccounts may change.
  enabled: true

# Each of the four services also takes: settings (lastcall.* properties, without that prefix), javaOptions, env,
# volumes, volumeMounts and serviceAccountAnnotations, and any key of `pods` in place of the common value.
watcher:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    # Enough for 100,000 pods with their owners and Events.
    limits: {memory: 1Gi}
policy:
  replicas: 1
  # The C2 compiler, since the policy only computes.
  javaOptions: ["-XX:TieredStopAtLevel=4"]
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    # Enough for 150,000 pods.
    limits: {memory: 1Gi}
actuator:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
admission:
  # The webhook for ordered shutdown: true or false. With null it is on unless standalone is.
  enabled: null
  # The webhook fails open: a pod that is created while no replica answers gets no shutdown order.
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}
  timeoutSeconds: 5
  certificate:
    # cluster (the service generates a self-signed one), cert-manager, or secret.
    source: cluster
    # For cert-manager: {name: ..., kind: ...}. Empty makes a self-signed Issuer.
    issuerRef: {}
    # For secret: a Secret with tls.crt and tls.key, and its CA certificate in PEM.
    secretName: ""
    caBundle: ""

# For all of Lastcall's pods.
pods:
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # The timings of the probes. A service's own `probes` replace only the fields that they name.
  probes:
    startup: {periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 300}
    liveness: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}
    readiness: {periodSeconds: 3, timeoutSeconds: 5, failureThreshold: 3}

kafka:
  # An external Kafka. Empty installs the bundled single-node broker.
  bootstrapServers: ""
  tls:
    enabled: false
    # A Secret with the brokers' CA certificate in PEM. Empty trusts the public CAs.
    caSecret: ""
    caKey: ca.crt
    # A Secret with tls.crt and tls.key (PKCS #8), where the brokers ask for a client certificate.
    clientSecret: ""
  sasl:
    # PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, or another that `properties` sets up.
    mechanism: ""
    # A Secret with the credentials.
    secret: ""
    # The user's name, where the Secret does not hold it.
    username: ""
    usernameKey: username
    passwordKey: password
  # Any Kafka client property. These override the ones that the chart derives.
  properties: {}
  # A container that copies jars to /extra, which is on the services' class path.
  extraJars:
    image: ""
    command: []
    # Set it to null on OpenShift, which assigns one.
    runAsUser: 65532
  topicPrefix: lastcall.
  # With false, the services wait until you have created the topics.
  createTopics: true
  partitions: 4
  # 0 takes the broker's default.
  replicationFactor: 0
  # Also takes javaOptions and any key of `pods`.
  bundled:
    # A Secret with the key `password`. If empty, the broker's pod generates a password.
    passwordSecret: ""
    persistence:
      # With false, a new broker pod starts empty: the record of past actions is lost, and nothing else.
      enabled: true
      size: 8Gi
      # Empty takes the cluster's default.
      storageClass: ""
    # Makes the volume writable. Set it to null on OpenShift, which assigns one.
    fsGroup: 65532
    resources:
      requests: {cpu: 100m, memory: 384Mi}
      limits: {memory: 768Mi}

networkPolicy:
  enabled: true
  # Peers that may reach the bundled Kafka, besides the services.
  kafkaFrom: []
  # Peers that may read metrics. Empty means any.
  metricsFrom: []

# The first two need the Prometheus Operator. `labels` are what your Prometheus or Grafana selects by.
monitoring:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

hooks:
  check:
    # Before an install or an upgrade, a pod refuses invalid rules and settings, and rules that need a right which is not granted.
    enabled: true
  cleanup:
    # After an uninstall, a pod removes the watcher's Lease, leftover hook objects and the latch.
    enabled: true
    # How long it waits for pods that still need the latch, before it leaves the latch in place.
    waitSeconds: 30

test:
  # Where helm test runs its pod: by default the first of watchNamespaces, or else the release's namespace.
  namespace: ""
