package relcheck.pinot;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Implements one of Pinot's interfaces by the names of its methods, so that it still compiles when
 * a release adds some. A method without an answer runs its default, or else has nothing to report.
 */
final class Stub<T> implements InvocationHandler {
  private static final Map<Class<?>, Object> NOTHING =
      Map.of(boolean.class, false, int.class, 0, long.class, 0L, List.class, List.of(), Set.class, Set.of(), Map.class, Map.of());

  private final Class<T> type;
  private final Map<String, Function<Object[], Object>> answers = new HashMap<>();

  Stub(Class<T> type) {
    this.type = type;
  }

  Stub<T> on(String method, Function<Object[], Object> answer) {
    answers.put(method, answer);
    return this;
  }

  T build() {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Function<Object[], Object> answer = answers.get(method.getName());
    if (answer != null) {
      return answer.apply(arguments);
    }
    Class<?> owner = method.getDeclaringClass();
    if (owner == Object.class) {
      return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this, arguments);
    }
    if (!method.isDefault()) {
      return NOTHING.get(method.getReturnType());
    }
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
        .unreflectSpecial(method, owner)
        .bindTo(proxy)
        .invokeWithArguments(arguments == null ? new Object[0] : arguments);
  }
}
