# Many genres and three languages. One manual or publisher dominates each capped corpus.
- {corpus: wikipedia, share: 16}
- {corpus: simplewiki, share: 3}
- {corpus: books, share: 15}
- {corpus: sotu, share: 1}
- {corpus: acl, share: 3, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 2}
- {corpus: techdocs, share: 11, form: paragraphs, cap: 0.14}
- {corpus: guides, share: 10, form: paragraphs, cap: 0.3}
- {corpus: howto, share: 9, cap: 0.35}
- {corpus: news, share: 3, longest: 8, cap: 0.4}
- {corpus: wikinews, share: 1, longest: 8}
- {corpus: wikipedia_de, share: 6, longest: 8}
- {corpus: wikipedia_fr, share: 6, longest: 8}
# Runs that pass paragraph breaks teach context, sections and long texts.
- {corpus: techdocs, share: 3, longest: 11, cap: 0.14}
- {corpus: guides, share: 2.5, longest: 11, cap: 0.3}
- {corpus: wikipedia_long, share: 3, form: bodies, longest: 14}
- {corpus: wikipedia_articles, share: 0.5, longest: 30}
# Paragraphs as the things to order.
- {corpus: wikipedia_long, share: 3, form: units, longest: 7}
- {corpus: guides, share: 1.2, form: units, longest: 7, cap: 0.3}
- {corpus: techdocs, share: 0.8, form: units, longest: 7, cap: 0.14}
