package dev.watermarkpolicy.sample;

/**
 * What the agent has measured in all partitions of one source since the job started.
 *
 * @param source the id of its vertex
 * @param disorder how far each record was behind the newest of its partition
 * @param gaps the silence before each burst of records
 */
public record Traffic(String source, Histogram disorder, Histogram gaps) {}
