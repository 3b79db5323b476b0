<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.carbyne</groupId>
    <artifactId>carbyne</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>carbyne-load</artifactId>
  <description>Reads CSV and JSON into vectors, with no engine</description>

  <properties>
    <test.compiler>-XX:+UseSerialGC</test.compiler>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.carbyne</groupId>
      <artifactId>carbyne-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>ch.randelshofer</groupId>
      <artifactId>fastdoubleparser</artifactId>
      <version>2.0.1</version>
    </dependency>
    <dependency>
      <!-- Only the JSON readers need it. Spark brings its own, whose version this is. -->
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.21.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.carbyne</groupId>
      <artifactId>carbyne-format</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.carbyne</groupId>
      <artifactId>carbyne-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
