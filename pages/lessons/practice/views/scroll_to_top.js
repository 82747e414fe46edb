// Scrolls to the top when `data`, the exercise's kind and seed, changes. On a phone, "Next exercise" is far
// below the start of the next exercise.
export default ({ data, parentElement }) => {
  if (parentElement.exerciseId !== data) document.querySelector(":--main")?.scrollTo({ top: 0 });
  parentElement.exerciseId = data;
};
