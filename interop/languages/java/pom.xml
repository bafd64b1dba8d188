<!-- Only fetches the Java peers and protoc; the Makefile calls javac. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>wirefit</groupId>
  <artifactId>interop</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <protobuf.version>4.36.2</protobuf.version>
    <protoc.platform>linux-x86_64</protoc.platform>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>${protobuf.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protoc</artifactId>
      <version>${protobuf.version}</version>
      <classifier>${protoc.platform}</classifier>
      <type>exe</type>
    </dependency>
    <dependency>
      <groupId>org.msgpack</groupId>
      <artifactId>msgpack-core</artifactId>
      <version>0.9.12</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <stripVersion>true</stripVersion>
          <stripClassifier>true</stripClassifier>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
