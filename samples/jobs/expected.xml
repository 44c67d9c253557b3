<?xml version="1.0" encoding="UTF-8"?>
<WrapperResults>
  <item>
    <link>https://jobs.example/post/311</link>
    <Job_title>Senior archivist</Job_title>
    <salary>38500</salary>
    <summary>&lt;p&gt;Maps &amp;amp; charts, &lt;em&gt;full time&lt;/em&gt;.&lt;/p&gt;</summary>
    <PageURL>https://jobs.example/vacancies</PageURL>
  </item>
  <item>
    <link>https://jobs.example/post/305</link>
    <Job_title>Volunteer guide</Job_title>
    <summary>&lt;p&gt;Weekends.&lt;/p&gt;</summary>
    <PageURL>https://jobs.example/vacancies</PageURL>
  </item>
  <item>
    <link>https://jobs.example/post/302</link>
    <Job_title>Conservator</Job_title>
    <salary>41250</salary>
    <summary>&lt;p&gt;Paper and parchment.&lt;/p&gt;</summary>
    <PageURL>https://jobs.example/vacancies</PageURL>
  </item>
</WrapperResults>
