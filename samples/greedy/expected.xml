<?xml version="1.0" encoding="UTF-8"?>
<WrapperResults>
  <item>
    <dish>Lentil soup</dish>
    <price>€6</price>
  </item>
  <item>
    <dish>Risotto</dish>
    <note>vegan</note>
    <price>€9</price>
  </item>
</WrapperResults>
