# Neo4j on loopback, for people with Docker:
#
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_USERNAME=neo4j NEO4J_PASSWORD=at-least-8-characters
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - "127.0.0.1:7687:7687" # Bolt
      - "127.0.0.1:7474:7474" # Neo4j Browser
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD-SHELL", "wget -q -O /dev/null http://127.0.0.1:7474"]
      interval: 2s
      retries: 60

volumes:
  neo4j-data:
