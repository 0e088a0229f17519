"""coreftree inside other tools: a spaCy component, and stand-ins for neuralcoref and fastcoref."""
