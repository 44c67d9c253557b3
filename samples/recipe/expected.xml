<?xml version="1.0" encoding="UTF-8"?>
<result>
  <recipe lang="en">
    <title>Soda bread</title>
    <serves>6</serves>
    <minutes>45</minutes>
    <photo>https://kitchen.example/photos/soda.jpg</photo>
    <section>
      <heading>Ingredients</heading>
      <ingredient>
        <text>500 g wholemeal flour</text>
        <grams>500</grams>
      </ingredient>
      <ingredient>
        <text>400 g buttermilk</text>
        <grams>400</grams>
      </ingredient>
      <ingredient>
        <text>1 teaspoon each of salt and soda</text>
      </ingredient>
    </section>
    <section>
      <heading>Method</heading>
      <step>Heat the oven to 200 °C.</step>
      <step>Stir everything together and shape a round.</step>
      <step>Cut a deep cross, and bake.</step>
      <tip>&lt;p&gt;Do &lt;strong&gt;not&lt;/strong&gt; knead it.&lt;/p&gt;</tip>
    </section>
  </recipe>
</result>
