"""Sends and receives bodies, smile levels and cues over OSC, ZeroMQ and MQTT. See docs/sensor-messages.md."""
