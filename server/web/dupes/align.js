// The affine map that lays one picture on another, fitted to matched points by least squares.
// With both sets centred, the linear part is (Σ q pᵀ)(Σ p pᵀ)⁻¹, for points p that go to q.

/**
 * @param {PointPair[]} points in the first picture (q), then in the second (p)
 * @returns {DOMMatrix | undefined} from fractions of the second to fractions of the first
 */
export function fitAffine(points) {
  const sum = (/** @type {(point: PointPair) => number} */ term) =>
    points.reduce((total, point) => total + term(point), 0);
  const mean = [0, 1, 2, 3].map((i) => sum((point) => point[i]) / points.length);
  const moment = (/** @type {number} */ i, /** @type {number} */ j) =>
    sum((point) => (point[i] - mean[i]) * (point[j] - mean[j]));
  const cross = new DOMMatrix([moment(0, 2), moment(1, 2), moment(0, 3), moment(1, 3), 0, 0]);
  const spread = new DOMMatrix([moment(2, 2), moment(3, 2), moment(2, 3), moment(3, 3), 0, 0]);
  const map = new DOMMatrix()
    .translate(mean[0], mean[1])
    .multiply(cross.multiply(spread.inverse()))
    .translate(-mean[2], -mean[3]);
  return Number.isFinite(map.a) ? map : undefined;
}

/**
 * The same map as a CSS transform of an element that fills a frame of this shape.
 * @param {DOMMatrix} map
 * @param {number} shape width over height
 */
export function toTransform({ a, b, c, d, e, f }, shape) {
  return `translate(${100 * e}%, ${100 * f}%) matrix(${a}, ${b / shape}, ${c * shape}, ${d}, 0, 0)`;
}
