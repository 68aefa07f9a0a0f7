// How the ground and the sky look. Colours are linear. Ground below 0 is drawn at 0, as a lake.
import { BackSide, ShaderMaterial } from "./three.ts";

const SKY = `
  const vec3 SUN = normalize(vec3(0.87, 0.38, -0.08));

  vec3 sky(vec3 ray) {
    vec3 blue = mix(vec3(0.56, 0.68, 0.82), vec3(0.1, 0.27, 0.62), 1.0 - exp(-4.0 * max(ray.y, 0.0)));
    return mix(blue, vec3(1.1, 0.92, 0.66), 0.8 * pow(max(dot(ray, SUN), 0.0), 3.0));
  }`;

export const skyMaterial = new ShaderMaterial({
  side: BackSide,
  vertexShader: `
    varying vec3 ray;
    void main() {
      ray = position;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `${SKY}
    varying vec3 ray;
    void main() {
      gl_FragColor = linearToOutputTexel(vec4(sky(normalize(ray)), 1.0));
    }`,
});

export const groundMaterial = new ShaderMaterial({
  vertexShader: `
    varying vec3 point, upward;
    void main() {
      point = position;
      upward = normal;
      gl_Position = projectionMatrix * viewMatrix * vec4(point.x, max(point.y, 0.0), point.z, 1.0);
    }`,
  fragmentShader: `${SKY}
    varying vec3 point, upward;

    float random(vec2 corner) {
      uvec2 bits = uvec2(ivec2(corner)) * uvec2(1597334677u, 3812015801u);
      return float((bits.x ^ bits.y) * 1597334677u >> 8) / 16777216.0 - 0.5;
    }

    // Value noise in z, with its slope in x and y. It fades where it is too fine for the pixels.
    vec3 mottle(vec2 at) {
      vec2 corner = floor(at), f = at - corner, t = f * f * (3.0 - 2.0 * f);
      float a = random(corner), b = random(corner + vec2(1, 0));
      float c = random(corner + vec2(0, 1)), d = random(corner + 1.0);
      vec2 slope = 6.0 * f * (1.0 - f) * vec2(mix(b - a, d - c, t.y), mix(c - a, d - b, t.x));
      float value = mix(mix(a, b, t.x), mix(c, d, t.x), t.y);
      return vec3(slope, value) * (1.0 - smoothstep(0.3, 1.0, length(fwidth(at))));
    }

    void main() {
      vec3 normal = normalize(upward), ray = normalize(point - cameraPosition);
      // Each layer slants its own way with height, so that cliffs are not streaked.
      vec3 coarse = mottle((point.xz + point.y * vec2(0.2, -0.6)) / 61.0);
      vec3 detail = mottle((point.xz + point.y * vec2(-0.3, -0.7)) / 19.0);
      detail += 0.9 * mottle((point.xz + point.y * vec2(0.6, 0.4)) / 5.3);
      float broad = mottle(point.xz / 190.0).z + 0.6 * coarse.z, fine = detail.z;
      float height = point.y + 110.0 * broad + 40.0 * fine, level = normal.y + 0.07 * fine;

      float forest = smoothstep(0.0, 0.2, broad + 0.5 * fine + 0.4 - abs(point.y - 200.0) / 350.0);
      float bare = 1.0 - smoothstep(0.68, 0.76, level - max(height - 400.0, 0.0) / 1500.0);
      float snow = smoothstep(0.0, 0.06, level + min(height, 950.0) / 700.0 - 1.8);
      vec3 colour = mix(vec3(0.1, 0.15, 0.035), vec3(0.2, 0.17, 0.07), smoothstep(0.0, 600.0, height));
      colour = mix(colour, vec3(0.025, 0.06, 0.025) * (1.0 + fine), forest);
      colour = mix(vec3(0.3, 0.27, 0.18), colour, smoothstep(0.5, 3.0, point.y));
      colour = mix(colour, vec3(0.135, 0.135, 0.14) * (1.0 + 0.3 * fine + 0.4 * broad), bare);
      colour = mix(colour, vec3(0.62, 0.66, 0.72), snow);
      normal.xz -= (coarse.xy + detail.xy) * (0.04 + 0.07 * bare + 0.16 * forest);
      normal = normalize(normal);

      vec3 sunlight = vec3(1.9, 1.55, 1.15) * max(dot(normal, SUN), 0.0);
      colour *= sunlight + vec3(0.22, 0.32, 0.5) * (0.5 + 0.5 * normal.y);

      vec3 water = mix(vec3(0.06, 0.22, 0.2), vec3(0.01, 0.06, 0.11), 1.0 - exp(point.y / 8.0));
      water = mix(water, sky(reflect(ray, vec3(0.0, 1.0, 0.0))), 0.7 * pow(1.0 - abs(ray.y), 5.0));
      if (point.y < 0.0) colour = water;

      // Haze lies thicker in the valleys, and hides all before the last chunks end.
      float far = distance(point, cameraPosition);
      float haze = 1.0 - exp(-pow(far / 8000.0, 2.0) * (0.4 + exp(-point.y / 500.0)));
      colour = mix(colour, sky(ray), mix(haze, 1.0, smoothstep(8000.0, 11500.0, far)));
      gl_FragColor = linearToOutputTexel(vec4(colour, 1.0));
    }`,
});
