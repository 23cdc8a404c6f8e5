import spacy

nlp = spacy.blank("en")
nlp.add_pipe("sentence_orderer")
nlp.add_pipe("position_distribution")

doc = nlp("It was closed. We walked to the shop. So we went home.")
for sent in doc._.ordered_sents:
    print(sent.text)
