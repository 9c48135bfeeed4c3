package dev.watermarkpolicy.admission;

import dev.watermarkpolicy.api.Names;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The jobs that would lose or corrupt data without the agent, as their settings ConfigMaps' labels
 * say.
 */
record RequiredJobs(SortedMap<String, SortedSet<String>> byNamespace) {
  static RequiredJobs of(Stream<ConfigMap> configMaps) {
    SortedMap<String, SortedSet<String>> jobs = new TreeMap<>();
    configMaps
        .map(ConfigMap::getMetadata)
        .forEach(
            configMap ->
                jobs.computeIfAbsent(configMap.getNamespace(), namespace -> new TreeSet<>())
                    // The next colour of a blue/green deployment must not start without the agent
                    // either.
                    .addAll(
                        Stream.of(Names.DEPLOYMENT_LABEL, Names.OTHER_COLOUR_LABEL)
                            .flatMap(label -> Stream.ofNullable(configMap.getLabels().get(label)))
                            .toList()));
    return new RequiredJobs(jobs);
  }

  /**
   * The queries that find their settings ConfigMaps: one for each namespace, or one for the whole
   * cluster.
   */
  static Stream<FilterWatchListDeletable<ConfigMap, ConfigMapList, Resource<ConfigMap>>> configMaps(
      KubernetesClient client, Set<String> namespaces) {
    return (namespaces.isEmpty()
            ? Stream.of(client.configMaps().inAnyNamespace())
            : namespaces.stream().map(client.configMaps()::inNamespace))
        .map(
            scope ->
                scope
                    .withLabel(Names.AGENT_REQUIRED_LABEL, "true")
                    .withLabel(Names.DEPLOYMENT_LABEL));
  }

  List<String> names() {
    return byNamespace.entrySet().stream()
        .flatMap(entry -> entry.getValue().stream().map(job -> entry.getKey() + "/" + job))
        .toList();
  }
}
