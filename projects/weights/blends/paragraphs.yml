# The genres of broad.yml, so that sentences lose nothing.
- {corpus: wikipedia, share: 14}
- {corpus: simplewiki, share: 2}
- {corpus: books, share: 13}
- {corpus: acl, share: 2, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 2}
- {corpus: techdocs, share: 8, form: paragraphs, cap: 0.14}
- {corpus: guides, share: 8, form: paragraphs, cap: 0.3}
- {corpus: howto, share: 7, cap: 0.35}
- {corpus: news, share: 3, longest: 8, cap: 0.4}
- {corpus: wikipedia_de, share: 5, longest: 8}
- {corpus: wikipedia_fr, share: 5, longest: 8}
- {corpus: wikipedia_long, share: 3, form: bodies, longest: 14}
- {corpus: wikipedia_articles, share: 2, longest: 30}
# Paragraphs as the things to order.
- {corpus: wikipedia_long, share: 20, form: units, longest: 8}
- {corpus: guides, share: 4, form: units, longest: 8, cap: 0.3}
- {corpus: techdocs, share: 2, form: units, longest: 8, cap: 0.14}
