/** The bundler loads style sheets as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
