/**
 * The process behind {@code watermark-operator.jar heartbeat}: it talks to Kafka and no one else.
 */
@NullMarked
package dev.watermarkpolicy.heartbeat.producer;

import org.jspecify.annotations.NullMarked;
