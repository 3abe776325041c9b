// The uniforms of a node material, which keeps them in a graph and not in a list.
import type { Material } from "three";

interface Node {
  isNode?: boolean;
  isUniformNode?: boolean;
  /** How often the renderer sets it, as it does the time. */
  updateType?: string;
  isTextureNode?: boolean;
  value?: unknown;
  traverse(visit: (node: Node) => void): void;
}

const known = new WeakMap<Material, { version: number; uniforms: Node[] }>();

/** Those that only the body of an `Fn` names are not in the graph until it is built, and so are missed. */
export function uniformsOf(material: Material): Node[] {
  if (known.get(material)?.version !== material.version) {
    const uniforms = new Set<Node>();
    const note = (node: Node) =>
      node.isUniformNode && (node.isTextureNode || node.updateType === "none") && uniforms.add(node);
    for (const root of Object.values(material) as (Node | undefined)[]) if (root?.isNode) root.traverse(note);
    known.set(material, { version: material.version, uniforms: [...uniforms] });
  }
  return known.get(material)!.uniforms;
}
