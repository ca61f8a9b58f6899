// Package graph is Relata's vocabulary: documents and their chunks, the claims read in them, and the entities and
// facts that those claims resolve to. It does no I/O.
package graph
