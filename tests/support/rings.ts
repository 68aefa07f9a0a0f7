/** A ring that does not cross itself, with corners at random distances around a centre. */
export function randomRing(random, [x, y], radius, corners = 3 + Math.floor(12 * random())) {
  return Array.from({ length: corners }, (_, k) => {
    const angle = 2 * Math.PI * (k + 0.45 * random()) / corners;
    const far = radius * (0.5 + random() / 2);
    return [x + far * Math.cos(angle), y + far * Math.sin(angle)];
  });
}

/** The distance from a place to the straight piece between two others. */
export function distanceToPiece([x, y], [ax, ay], [bx, by]) {
  const share = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2);
  const t = Math.min(1, Math.max(0, share || 0));
  return Math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay));
}

/** Whether a place is inside a ring, by the number of edges to its left. */
export function isInside([x, y], ring) {
  return ring.filter(([ax, ay], k) => {
        const [bx, by] = ring.at(k - 1);
        return ay > y !== by > y && ax + (y - ay) / (by - ay) * (bx - ax) < x;
      }).length % 2 === 1;
}
