// A graph in format 1, which every later release must read. Never change this file: a new format gets a new one.
CREATE CONSTRAINT relata_RelataGraph IF NOT EXISTS FOR (n:RelataGraph) REQUIRE n.relata_id IS UNIQUE;
CREATE CONSTRAINT relata_RelataDocument IF NOT EXISTS FOR (n:RelataDocument) REQUIRE n.relata_id IS UNIQUE;
CREATE CONSTRAINT relata_RelataChunk IF NOT EXISTS FOR (n:RelataChunk) REQUIRE n.relata_id IS UNIQUE;
CREATE CONSTRAINT relata_RelataEntity IF NOT EXISTS FOR (n:RelataEntity) REQUIRE n.relata_id IS UNIQUE;
CREATE CONSTRAINT relata_RelataValue IF NOT EXISTS FOR (n:RelataValue) REQUIRE n.relata_id IS UNIQUE;
CREATE FULLTEXT INDEX relata_entity_terms IF NOT EXISTS FOR (n:RelataEntity) ON EACH [n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX relata_chunk_terms IF NOT EXISTS FOR (n:RelataChunk) ON EACH [n.terms, n.cited_facts]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CALL db.awaitIndexes();

CREATE (:RelataGraph {relata_id: 'graph', format: 1, workspace: 'FIXTURE', applied: 1, begun: 1,
                      schema: '{"relations":[{"name":"runs","single":true}]}'})
CREATE (ilse:RelataEntity:__Entity__:Person {relata_id: '0000000000000001', name: 'Ilse', type: 'Person',
                                             terms: '_605ee353b148d01d ilse'})
CREATE (orlo:RelataEntity:__Entity__:Company {relata_id: '0000000000000002', name: 'Orlo Ltd', type: 'Company',
                                              aliases: ['Orlo'], alias_reasons: ['legal form'],
                                              match_labels: ['Firm'], match_keys: ['F-7'],
                                              terms: '_03e263634bf2dc5c _2ba83fcff2c75089 ltd orlo'})
CREATE (ilse)-[:RUNS {relata_id: '000000000000000a', predicate: 'runs', sources: 4, accepted: true, conflict: true,
                      qualifiers: '[{"name":"from","value":{"kind":"date","text":"1999","date":"1999"}}]',
                      from: date('1999-01-01'), quoted_sources: 3,
                      evidence: ['Ilse runs Orlo.', 'Ilse runs Orlo.', 'Ilse runs Orlo.'],
                      evidence_documents: ['b.pdf', 'c.pdf', 'd.pdf'], evidence_spans: [0, 15, 1, 0, 15, 1, 0, 15, 1]}]->(orlo)
CREATE (orlo)-[:FOUNDED {relata_id: '000000000000000b', predicate: 'founded', sources: 1, quoted_sources: 1,
                         evidence: ['Orlo began in May 1950.'], evidence_documents: ['a.pdf'],
                         evidence_spans: [17, 40, 2]}]->
       (:RelataValue {relata_id: '000000000000000b', name: 'May 1950', type: 'date', date: date('1950-05-01'),
                      date_text: '1950-05'})
CREATE (orlo)-[:WORTH {relata_id: '000000000000000c', predicate: 'worth', sources: 1, quoted_sources: 1,
                       evidence: ['Orlo is worth €5.'], evidence_documents: ['a.pdf'], evidence_spans: [41, 60, 2]}]->
       (:RelataValue {relata_id: '000000000000000c', name: '€5', type: 'money', number: 5.0, unit: 'EUR'})
WITH ilse, orlo
UNWIND [['a.pdf', '674b21d4649e7b51'], ['b.pdf', '3819b43a28d26143'],
        ['c.pdf', '193f980652eccc63'], ['d.pdf', '4ca0a65beff6541a']] AS file
CREATE (d:RelataDocument:Document {relata_id: file[1], path: file[0]})
CREATE (d)<-[:FROM_DOCUMENT]-(first:RelataChunk:Chunk {
  relata_id: '1' + right(file[1], 15), document: file[0], document_id: file[1], index: 0, start: 0, end: 15, page: 1,
  text: 'Ilse runs Orlo.', terms: 'ilse runs orlo', cited_facts: '000000000000000a', cited_spans: [0, 15, 1]})
CREATE (ilse)-[:FROM_CHUNK]->(first)<-[:FROM_CHUNK]-(orlo)
WITH orlo, d, first WHERE d.path = 'a.pdf'
SET d.metadata = '{"author":"Ana"}'
CREATE (d)<-[:FROM_DOCUMENT]-(second:RelataChunk:Chunk {
  relata_id: '2000000000000000', document: d.path, document_id: d.relata_id, index: 1, start: 17, end: 60, page: 2,
  text: 'Orlo began in May 1950. Orlo is worth €5.', terms: 'orlo began in may 1950 orlo is worth 5',
  cited_facts: '000000000000000b 000000000000000c', cited_spans: [17, 40, 2, 41, 60, 2]})
CREATE (first)-[:NEXT_CHUNK]->(second)<-[:FROM_CHUNK]-(orlo)
