/** Plain Flink jobs that count orders from Kafka, with nothing in them about a watermark policy. */
@NullMarked
package dev.watermarkpolicy.example;

import org.jspecify.annotations.NullMarked;
