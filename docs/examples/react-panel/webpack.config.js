export default {
  mode: "production",
  entry: "./main.tsx",
  output: { path: `${import.meta.dirname}/dist-webpack` },
  resolve: { extensions: [".tsx", ".js"] },
  module: { rules: [{ test: /\.tsx$/, loader: "esbuild-loader" }] },
};
