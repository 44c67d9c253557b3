"""The XML Schema. Unlike the DTD it has exact counts, and a type for each place where a name occurs."""

from __future__ import annotations

from lxml import etree

from elog2xslt.backends.schemas.contents import Content, Contents, has_text_child, type_names
from elog2xslt.backends.schemas.particles import Particle
from elog2xslt.compiler import ir
from elog2xslt.compiler.analysis.shapes import TEXT_KEY, Shape, output_shapes

_XS = "http://www.w3.org/2001/XMLSchema"
_STRING = "xs:string"


def xsd(program: ir.Program) -> str:
    shapes = output_shapes(program)
    names = type_names(program, (shape for shape in shapes if shape.is_object))
    # A pattern named `text` has one type with the `text` child that its parent gets.
    beside_text = {_text_field(program, shape) for shape in shapes}
    contents = Contents(program)
    top = etree.Element(f"{{{_XS}}}schema", nsmap={"xs": _XS})
    _add(top, "element", name=program.root_element, type=names[shapes[0]])
    for shape, name in names.items():
        types = {key: names.get(field.shape, _STRING) for key, field in shape.fields.items()}
        _fill(_add(top, "complexType", name=name), contents.of(shape.patterns, shape in beside_text), types)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(top, encoding="unicode", pretty_print=True)


def _text_field(program: ir.Program, shape: Shape) -> Shape | None:
    is_shared = TEXT_KEY in shape.fields and has_text_child(program, shape.patterns)
    return shape.fields[TEXT_KEY].shape if is_shared else None


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_XS}}}{tag}", attributes)


def _fill(definition: etree._Element, content: Content, types: dict[str, str]) -> None:
    holder = definition
    if content.children.names:
        if content.has_text:
            definition.set("mixed", "true")
        is_group = len(content.children.choices) != 1
        _particle(definition if is_group else _add(definition, "sequence"), content.children, types)
    else:
        holder = _add(_add(definition, "simpleContent"), "extension", base=_STRING)
    for name, required in content.attributes.items():
        attribute = _add(holder, "attribute", name=name, type=_STRING)
        if required:
            attribute.set("use", "required")
        if name in content.fixed:
            attribute.set("fixed", content.fixed[name])


def _particle(parent: etree._Element, particle: Particle, types: dict[str, str]) -> None:
    group = parent if len(particle.choices) == 1 else _add(parent, "choice" if particle.choices else "sequence")
    elements = [_add(group, "element", name=name, type=types.get(name, _STRING)) for name in particle.choices]
    for part in particle.parts:
        _particle(group, part, types)
    counted = elements[0] if group is parent else group
    if particle.least != 1:
        counted.set("minOccurs", str(particle.least))
    if particle.most != 1:
        counted.set("maxOccurs", str(particle.most or "unbounded"))
