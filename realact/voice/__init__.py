"""The models that speak and hear. The engine never imports them: their results reach it as recorded inputs."""
