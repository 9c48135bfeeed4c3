package dev.watermarkpolicy.heartbeat.producer;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Finds the groups that read a topic: those with an offset in it, or a member assigned to it. */
final class Groups {
  /** A broker lists only the groups that one may describe. Asking for any other name tells. */
  private static final String PROBE = "watermark-heartbeat-" + UUID.randomUUID();

  private final Map<String, SortedSet<String>> byTopic = new HashMap<>();

  private Groups() {}

  /** The groups other than the known ones, by topic. */
  static Map<String, SortedSet<String>> strangers(Admin admin, Collection<String> known)
      throws ExecutionException, InterruptedException {
    List<GroupListing> listed =
        admin.listGroups().all().get().stream().filter(g -> !known.contains(g.groupId())).toList();
    List<String> sharing = ids(listed.stream().filter(g -> is(g, GroupType.SHARE)));
    List<String> streaming = ids(listed.stream().filter(g -> is(g, GroupType.STREAMS)));
    List<String> consuming = ids(listed.stream().filter(g -> g.protocol().equals("consumer")));
    var committing = new ArrayList<>(ids(listed.stream().filter(g -> !is(g, GroupType.SHARE))));
    committing.add(PROBE);

    var groups = new Groups();
    var offsets =
        admin.listConsumerGroupOffsets(
            committing.stream().collect(toMap(id -> id, id -> new ListConsumerGroupOffsetsSpec())));
    for (String id : committing) {
      groups.add(id, offsets.partitionsToOffsetAndMetadata(id), found -> topics(found.keySet()));
    }
    for (var group : admin.describeConsumerGroups(consuming).describedGroups().entrySet()) {
      groups.add(
          group.getKey(),
          group.getValue(),
          found -> found.members().stream().flatMap(m -> topics(m.assignment().topicPartitions())));
    }
    for (var group : admin.describeStreamsGroups(streaming).describedGroups().entrySet()) {
      groups.add(
          group.getKey(),
          group.getValue(),
          found -> found.subtopologies().stream().flatMap(part -> part.sourceTopics().stream()));
    }
    // A share group has a start offset for each partition from the time it is assigned.
    var starts =
        admin.listShareGroupOffsets(
            sharing.stream().collect(toMap(id -> id, id -> new ListShareGroupOffsetsSpec())));
    for (String id : sharing) {
      groups.add(id, starts.partitionsToOffsetInfo(id), found -> topics(found.keySet()));
    }
    return groups.byTopic;
  }

  private <T> void add(String group, KafkaFuture<T> answer, Function<T, Stream<String>> topics)
      throws ExecutionException, InterruptedException {
    try {
      topics
          .apply(answer.get())
          .forEach(topic -> byTopic.computeIfAbsent(topic, unused -> new TreeSet<>()).add(group));
    } catch (ExecutionException e) {
      // The group was deleted after it was listed.
      if (!(e.getCause() instanceof GroupIdNotFoundException)) {
        throw e;
      }
    }
  }

  private static boolean is(GroupListing group, GroupType type) {
    return group.type().filter(type::equals).isPresent();
  }

  private static List<String> ids(Stream<GroupListing> groups) {
    return groups.map(GroupListing::groupId).toList();
  }

  private static Stream<String> topics(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::topic);
  }
}
