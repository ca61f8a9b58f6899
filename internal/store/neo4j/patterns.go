package neo4j

import "fmt"

// Neo4j keeps a plan for ten seconds at least, in which a graph can grow from nothing to thousands of edges. For an
// empty graph it likes to scan, so every pattern here leaves it no choice.

// seek matches a node by its id.
func seek(node, label, id string) string { return seekWith(node, label, id, "") }

// seekWith matches a node by its id, and the edges at it. In a MATCH of their own, they could be found by a scan.
func seekWith(node, label, id, edges string) string {
	return fmt.Sprintf(` MATCH (%[1]s:%[2]s {relata_id: %[3]s})%[4]s USING INDEX SEEK %[1]s:%[2]s(relata_id) `,
		node, label, id, edges)
}

// edgesOf lists the edges from s to o that have a fact's id. No index spans relationship types, so it walks from the
// end that has fewer edges. A path of length one is a pattern that cannot be scanned for.
func edgesOf(fact string) string {
	return fmt.Sprintf(` CASE WHEN COUNT { (s)-->() } < COUNT { (o)<--() }
		THEN [(s)-[path*1]->() WHERE endNode(path[0]) = o AND path[0].relata_id = %[1]s | path[0]]
		ELSE [(o)<-[path*1]-() WHERE startNode(path[0]) = s AND path[0].relata_id = %[1]s | path[0]]
		END `, fact)
}
