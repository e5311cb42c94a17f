<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.cuspid</groupId>
    <artifactId>cuspid-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>cuspid-sample-view</artifactId>
  <description>A small software renderer that the samples share.</description>

  <dependencies>
    <dependency>
      <groupId>io.cuspid</groupId>
      <artifactId>cuspid-sdk</artifactId>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
