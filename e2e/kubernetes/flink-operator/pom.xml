<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module: e2e/control-plane resolves it to get Apache's Flink operator as plain jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.watermarkpolicy</groupId>
  <artifactId>e2e-flink-operator</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-kubernetes-operator</artifactId>
      <version>1.7.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-kubernetes-standalone</artifactId>
      <version>1.7.0</version>
    </dependency>
  </dependencies>
</project>
