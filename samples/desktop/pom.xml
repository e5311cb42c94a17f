<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.cuspid</groupId>
    <artifactId>cuspid-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>cuspid-sample-desktop</artifactId>
  <description>A desktop application that embeds the SDK as a CAD vendor would.</description>

  <dependencies>
    <dependency>
      <groupId>io.cuspid</groupId>
      <artifactId>cuspid-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>io.cuspid</groupId>
      <artifactId>cuspid-sample-view</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <properties>
    <runnable.name>cuspid-desktop</runnable.name>
    <runnable.main>io.cuspid.desktop.App</runnable.main>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
