// Writes countries.json.gz from the world-atlas package. README.md has the command.
const { feature } = require("topojson-client");
const atlas = require("world-atlas/countries-50m.json");

// A flat map needs a ring that crosses the 180th meridian to run on past it.
function flatten(ring) {
  let last = ring[0][0];
  let points = ring.map(([lon, lat]) => [(last = lon + 360 * Math.round((last - lon) / 360)), lat]);
  if (points.some(([lon]) => lon < -180.5)) points = points.map(([lon, lat]) => [lon + 360, lat]);
  return points.map((p) => p.map((n) => +n.toFixed(2))).filter((p, i, all) => !i || `${p}` !== `${all[i - 1]}`);
}

const countries = feature(atlas, atlas.objects.countries).features
  .filter(({ properties }) => properties.name !== "Antarctica")
  .map(({ properties, geometry }) => ({
    name: properties.name,
    area: (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates)
      .map((rings) => rings.map(flatten).filter((ring) => ring.length > 3))
      .filter((rings) => rings.length),
  }))
  .filter(({ area }) => area.length);
process.stdout.write(require("zlib").gzipSync(JSON.stringify(countries), { level: 9 }));
