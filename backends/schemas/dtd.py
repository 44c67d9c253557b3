"""The DTD. It has one declaration for each name, so that covers all the patterns which share the name."""

from __future__ import annotations

from elog2xslt.backends.schemas.contents import Content, Contents, has_text_child
from elog2xslt.backends.schemas.particles import Particle
from elog2xslt.compiler import ir
from elog2xslt.compiler.analysis.shapes import TEXT_KEY, output_shapes


def dtd(program: ir.Program) -> str:
    shown = dict.fromkeys(name for shape in output_shapes(program) for name in shape.patterns)
    sharing: dict[str, list[str]] = {}
    for name in shown:
        sharing.setdefault(program.root_element if name == ir.ROOT else program.patterns[name].element, []).append(name)
    if needs_text := has_text_child(program, shown):
        sharing.setdefault(TEXT_KEY, [])
    contents = Contents(program)
    lines = []
    for element, names in sharing.items():
        content = contents.of(names, plain_text=needs_text and element == TEXT_KEY)
        lines.append(f"<!ELEMENT {element} {_declared(content)}>")
        for attribute, required in content.attributes.items():
            lines.append(f"<!ATTLIST {element} {attribute} CDATA {'#REQUIRED' if required else '#IMPLIED'}>")
    return "\n".join([*lines, ""])


def _declared(content: Content) -> str:
    if content.has_text:
        return f"({' | '.join(['#PCDATA', *content.children.names])}){'*' * bool(content.children.names)}"
    model = _printed(content.children)
    return model if model.startswith("(") else f"({model})"


def _printed(particle: Particle) -> str:
    text = " | ".join(particle.choices) or ", ".join(map(_printed, particle.parts))
    marks = ("", "?") if particle.most == 1 else ("+", "*")
    return (text if len(particle.choices) == 1 else f"({text})") + marks[particle.least == 0]
