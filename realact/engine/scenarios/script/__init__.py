"""Scripts: scenarios that are written in TOML, as phases with steps and ways out."""
