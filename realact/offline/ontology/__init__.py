"""The gesture library and the characters as an OWL ontology (García-Rojas et al. 2008, section 4).

It is a view, made afresh from a site's data on each request. Nothing that runs the character reads it.
"""
