# For the section head. Each share is a number of texts, of 13,500 in all.
- {corpus: wikipedia_long, share: 2200, longest: 400}
- {corpus: wikipedia_articles, share: 2000, longest: 400}
- {corpus: techdocs, share: 3800, longest: 400, cap: 0.25}
- {corpus: guides, share: 2300, longest: 400}
# Excerpts, since a text may be all of one section.
- {corpus: wikipedia_long, share: 900, longest: 40}
# Unrelated paragraphs, which are joined.
- {corpus: wikipedia, share: 700}
- {corpus: books, share: 900}
- {corpus: arxiv, share: 400}
- {corpus: sotu, share: 300}
