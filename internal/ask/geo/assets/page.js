(() => {
  "use strict";
  const read = (id) => JSON.parse(document.getElementById(id).textContent);
  const page = read("page");
  const features = page.features.features;

  // Leaflet takes strings as HTML, so every name and quote reaches it inside an element.
  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }
  const title = (p) => (p.stop ? `${p.stop}. ${p.name}` : p.name);
  const detail = (p) => [p.location, p.km === undefined ? "" : `${p.km} km`].filter(Boolean).join(" · ");
  const heading = (p) => element("strong", "", title(p), element("span", "quiet", detail(p)));
  const quote = (e) => element("div", "",
    element("span", "statement", e.statement || ""),
    element("blockquote", "", e.quote),
    element("span", "quiet", `[${e.number}] ${e.document}${e.page ? `, page ${e.page}` : ""}`));

  const map = L.map("map", { minZoom: 1, zoomSnap: 0.25 });
  const credit = (text) => map.attributionControl.addAttribution(element("span", "", text).innerHTML);
  L.control.scale({ imperial: false }).addTo(map);
  // The outline lies under the tiles, and shows wherever they fail to load.
  map.createPane("outline").style.zIndex = 100;
  const countries = read("outline");
  L.geoJSON(countries.map(({ area }) => ({ type: "MultiPolygon", coordinates: area })), {
    pane: "outline",
    interactive: false,
    renderer: L.canvas({ pane: "outline", padding: 0.5 }),
    style: { color: "#b3b9b0", weight: 1, fillColor: "#f6f4ec", fillOpacity: 1 },
  }).addTo(map);
  credit("Outline: Natural Earth");
  if (page.tiles) {
    L.tileLayer(page.tiles).addTo(map);
    credit(page.tilesCredit);
  } else {
    const labels = L.layerGroup().addTo(map);
    map.on("moveend", () => {
      labels.clearLayers();
      for (const { name, area } of countries) {
        const ring = area.map(([outer]) => outer).reduce((a, b) => (b.length > a.length ? b : a));
        const box = L.latLngBounds(L.GeoJSON.coordsToLatLngs(ring));
        const width = map.project(box.getNorthEast()).x - map.project(box.getSouthWest()).x;
        if (width < 9 * name.length + 20 || !map.getBounds().intersects(box)) continue;
        const icon = L.divIcon({ className: "country", html: element("span", "", name), iconSize: [200, 16] });
        const centre = L.PolyUtil.polygonCenter(L.GeoJSON.coordsToLatLngs(ring), map.options.crs);
        labels.addLayer(L.marker(centre, { icon, pane: "outline", interactive: false, keyboard: false, zIndexOffset: 9999 }));
      }
    });
  }

  const styles = {
    place: { radius: 7, color: "#fff", weight: 2, fillColor: "#c8452d", fillOpacity: 1 },
    region: { color: "#2f6f9f", weight: 1.5, fillOpacity: 0.12 },
    radius: { color: "#2f6f9f", weight: 1.5, dashArray: "6 6", fillOpacity: 0.06 },
    route: { color: "#2f6f9f", weight: 3 },
  };
  const labelled = features.length <= 30;
  const shapes = L.geoJSON(page.features, {
    style: (feature) => styles[feature.properties.role],
    pointToLayer: (_, point) => L.circleMarker(point),
    onEachFeature({ properties: p }, layer) {
      layer.bindPopup(() => element("div", "", heading(p), ...(p.evidence || []).map(quote)), { maxHeight: 320 });
      if (p.credit) credit(p.credit);
      if (p.role === "place") {
        layer.bindTooltip(element("span", "", title(p)), { permanent: labelled, direction: "right", offset: [6, 0] });
      }
      const statements = new Set((p.evidence || []).map((e) => e.statement || e.document));
      const button = element("button", "", heading(p), ...[...statements].map((s) => element("span", "quiet", s)));
      button.addEventListener("click", () => layer.openPopup());
      document.getElementById("places").append(element("li", "", button));
    },
  });
  if (features.length) map.fitBounds(shapes.getBounds(), { paddingTopLeft: [70, 70], paddingBottomRight: [150, 70], maxZoom: page.tiles ? 12 : 7 });
  else map.fitWorld();
  shapes.addTo(map).eachLayer((layer) => layer.feature.properties.role === "place" && layer.bringToFront());
})();
