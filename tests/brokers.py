"""Real message brokers on free ports of loopback, which a test can kill and start again.

with Mosquitto(tmp_path) as broker:
    ...  # use broker.port
    broker.kill()
    broker.start()
"""

import socket
import subprocess
import time
from pathlib import Path

from support import free_port, need, need_program

ACTIVEMQ_HOME = Path("/usr/share/activemq")
START_SECONDS = 200


class Broker:
    """A real broker process. `login` is a user name and password that it then demands."""

    def __init__(self, folder, login=None):
        self.folder, self.login, self.port = Path(folder), login, free_port()
        self.process = None
        self._command = self._configure()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Returns once it accepts connections."""
        log = self.folder / f"{type(self).__name__}.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self._command, stdout=output, stderr=output, cwd=self.folder)
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"the broker did not start:\n{log.read_text()}")

    def kill(self):
        """As a crash or a power cut would."""
        self.process.kill()
        self.process.wait()


class Mosquitto(Broker):
    """A Mosquitto MQTT broker."""

    def _configure(self):
        # Started by root it would become another user, who cannot read the test's folder.
        lines = [f"listener {self.port} 127.0.0.1", "persistence false", "set_tcp_nodelay true", "user root"]
        if self.login:
            passwords = self.folder / "passwords"
            subprocess.run([need_program("mosquitto_passwd"), "-b", "-c", passwords, *self.login], check=True)
        lines.append(f"password_file {passwords}" if self.login else "allow_anonymous true")
        config = self.folder / "mosquitto.conf"
        config.write_text("\n".join(lines) + "\n")
        return [need_program("mosquitto"), "-c", config]


class ActiveMQ(Broker):
    """An ActiveMQ broker. `port` speaks STOMP, and `openwire_port` what SmartBody, AsapRealizer and Greta speak."""

    def _configure(self):
        need((ACTIVEMQ_HOME / "bin/activemq.jar").exists(), "ActiveMQ")
        self.openwire_port = free_port()
        plugins = ""
        if self.login:
            plugins = """<plugins><simpleAuthenticationPlugin><users>
                <authenticationUser username="{}" password="{}" groups="users"/>
            </users></simpleAuthenticationPlugin></plugins>""".format(*self.login)
        config = self.folder / "activemq.xml"
        config.write_text(f"""
            <beans xmlns="http://www.springframework.org/schema/beans"
                   xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                   xsi:schemaLocation="http://www.springframework.org/schema/beans
                     http://www.springframework.org/schema/beans/spring-beans-2.0.xsd
                     http://activemq.apache.org/schema/core
                     http://activemq.apache.org/schema/core/activemq-core.xsd">
              <broker xmlns="http://activemq.apache.org/schema/core" useJmx="false" persistent="false">
                {plugins}
                <transportConnectors>
                  <transportConnector name="openwire" uri="tcp://127.0.0.1:{self.openwire_port}"/>
                  <transportConnector name="stomp" uri="stomp://127.0.0.1:{self.port}"/>
                </transportConnectors>
              </broker>
            </beans>""")
        folders = {"home": ACTIVEMQ_HOME, "base": self.folder, "conf": self.folder, "data": self.folder}
        return [
            *(need_program("java"), "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
            *(f"-Dactivemq.{name}={folder}" for name, folder in folders.items()),
            *("-jar", ACTIVEMQ_HOME / "bin/activemq.jar", "start", f"xbean:file:{config}"),
        ]
