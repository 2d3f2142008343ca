<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lastcall</groupId>
    <artifactId>lastcall</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>lastcall-e2e</artifactId>
  <description>Tests and benchmarks on a real cluster.</description>

  <properties>
    <!-- "running" uses the cluster of dev/cluster up. -->
    <cluster>throwaway</cluster>
    <e2e.excluded-tags>long</e2e.excluded-tags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lastcall</groupId>
      <artifactId>lastcall-broker</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- These two are built first, and none of their classes can be seen. -->
    <dependency>
      <groupId>dev.lastcall</groupId>
      <artifactId>lastcall-cli</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.lastcall</groupId>
      <artifactId>lastcall-images</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <jvm>${project.basedir}/jvm/bin/java</jvm>
          <!-- The product and the cluster need the cores more. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <excludedGroups>${e2e.excluded-tags}</excludedGroups>
          <environmentVariables>
            <E2E_CLUSTER>${cluster}</E2E_CLUSTER>
          </environmentVariables>
          <systemPropertyVariables>
            <e2e.root>${project.basedir}/..</e2e.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- -Dlong adds the tests that are tagged "long". -->
      <id>long</id>
      <activation>
        <property>
          <name>long</name>
        </property>
      </activation>
      <properties>
        <e2e.excluded-tags>paired</e2e.excluded-tags>
        <e2e.forks>2</e2e.forks>
        <!-- Empty unless -Dit.test picks some tests. -->
        <it.test/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <environmentVariables>
                <E2E_LONG>1</E2E_LONG>
                <E2E_TESTS>${it.test}</E2E_TESTS>
              </environmentVariables>
            </configuration>
            <executions>
              <execution>
                <!-- These tests mostly wait, so two run at a time, each on a cluster of its own. -->
                <id>paired</id>
                <goals>
                  <goal>integration-test</goal>
                </goals>
                <configuration>
                  <groups>paired</groups>
                  <excludedGroups combine.self="override"/>
                  <forkCount>${e2e.forks}</forkCount>
                  <environmentVariables>
                    <E2E_PAIRED>1</E2E_PAIRED>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
