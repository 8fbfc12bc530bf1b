<!-- @component The app's icon. -->
<script lang="ts">
  import src from '../../../icons/icon.svg';
  import { strings } from '../strings';

  const { size }: { size: number } = $props();
</script>

<img {src} alt={strings.app} width={size} height={size} draggable="false" />
