<?xml version="1.0" encoding="UTF-8"?>
<WrapperResults>
  <item>
    <url>https://news.example/sport/regatta</url>
    <title>Regatta won by a length</title>
    <comments>12</comments>
  </item>
  <item>
    <url>https://news.example/sport/derby</url>
    <title>Derby ends 2–2</title>
  </item>
</WrapperResults>
